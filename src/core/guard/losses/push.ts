import { recordsOf } from '../../shell/stream.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { PushUpdate, RefEffect } from '../effects.ts'
import { commitsOnlyIn } from '../git/commits.ts'
import type { Step } from '../timeline.ts'
import type { Loss } from './loss.ts'
import { idsOf, isRemote, type RefLedger, since } from './ref-ledger.ts'

type Push = Extract<RefEffect, { kind: 'push' }>

export async function pushLosses(push: Push, step: Step, ledger: RefLedger): Promise<Loss[]> {
  const branches = [...ledger.refs.keys()].filter((ref) => ref.startsWith('refs/heads/'))
  const updates = push.updates.flatMap((update) =>
    update.from === '*' ? branches.map((from) => ({ ...update, from })) : update,
  )
  const lost: Loss[] = []
  for (const update of updates) {
    for (const head of ledger.headsAt(step)) {
      const { remote, branch } = targetOf(update, head, push, ledger)
      const [id] = idsOf(ledger.refs.get(`refs/remotes/${remote}/${branch}`) ?? [])
      const remoteTip = id === undefined ? undefined : { remote, branch, id }
      for (const loss of await updateLosses(update, head, push, step, ledger)) {
        lost.push(loss.kind === 'commit' || loss.kind === 'other' ? { ...loss, remoteTip } : loss)
      }
    }
  }
  return lost
}

function targetOf(
  { from, to }: PushUpdate,
  head: string,
  push: Push,
  ledger: RefLedger,
): { remote: string; branch: string } {
  return {
    remote: push.remote ?? /^refs\/remotes\/([^/]+)/.exec(ledger.upstreams.get(head) ?? '')?.[1] ?? 'origin',
    branch: (to ?? ledger.fullName(from, head) ?? from).replace(/^refs\/(?:heads|tags)\//, ''),
  }
}

async function updateLosses(
  update: PushUpdate,
  head: string,
  push: Push,
  step: Step,
  ledger: RefLedger,
): Promise<Loss[]> {
  const { repository, refs, upstreams } = ledger
  const { from, force } = update
  const source = ledger.fullName(from, head)
  const { remote, branch } = targetOf(update, head, push, ledger)
  const name = `${remote}/${branch}`
  const tracking = `refs/remotes/${name}`
  const there = idsOf(refs.get(tracking) ?? [])

  if (from === '') {
    const isMain =
      /^(?:main|master|trunk|develop)$/.test(branch) || upstreams.get(`refs/remotes/${remote}/HEAD`) === tracking
    const wasFetched = refs.delete(tracking)
    const commits = await commitsOnlyIn(
      repository,
      there,
      idsOf(ledger.keepers(step, isRemote)),
      `on ${name} that no other remote branch has`,
    )
    if (!wasFetched)
      return [{ kind: 'other', what: `${name}, which was never fetched, so nothing here shows what it holds` }]
    return isMain ? [{ kind: 'other', what: `the remote's main branch, ${name}` }, ...commits] : commits
  }

  const tips = (await ledger.tipsOf(from, head)) ?? []
  const sureTips = source ? ledger.keepers(step, (ref) => ref === source) : tips
  const lease = push.leases
    .map((text) => text.split(':'))
    .find(([ref]) => ref?.replace(/^refs\/heads\//, '') === branch)?.[1]
  const expected = lease && isKnown(lease) ? idsOf((await ledger.tipsOf(lease, head)) ?? []) : there
  const isKnownTarget = isKnown(name + from)
  if (isKnownTarget) refs.set(tracking, [...(force === 'none' ? (refs.get(tracking) ?? []) : []), ...since(tips, step)])
  if (force === 'none') return []
  if (force === 'plain') {
    const commits = await commitsOnlyIn(repository, there, idsOf(sureTips), `on ${name} that the push does not have`)
    return [...commits, { kind: 'other', what: `whatever reached ${name} since the last fetch` }]
  }

  if (!isKnownTarget) return [{ kind: 'doubt', cause: 'which branch is pushed is not known' }]
  const hasTakenIn = sureTips.some((tip) => tip.since?.effect.kind === 'integrate')
  if (lease === undefined && ledger.hasFetched && !hasTakenIn) {
    return [
      {
        kind: 'doubt',
        cause: `the fetch before it renews the lease, so whatever has reached ${name} would be overwritten unseen`,
      },
    ]
  }
  const where = `on ${name} that the local branch never had`
  if ((await commitsOnlyIn(repository, expected, idsOf(sureTips), where)).length === 0) return []
  // What the branch once had, and was rebased or amended away, is meant to be replaced.
  const reflog = source ? await repository.ask(['rev-list', '--walk-reflogs', '--ignore-missing', source, '--']) : ''
  return commitsOnlyIn(repository, expected, [...idsOf(sureTips), ...recordsOf(reflog)], where)
}
