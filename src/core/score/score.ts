// One conversation's score, in the form that `--json` prints.

import { groupBy } from '../batches.ts'
import type { Commands } from '../history/commands.ts'
import { conductIn } from '../history/destructive.ts'
import { callsOf, isoTime, MAIN_LOOP } from '../history/events.ts'
import { skippedLines } from '../history/records.ts'
import type { Transcribed } from '../history/transcribed.ts'
import { testingIn } from '../history/untested.ts'
import { Sum } from '../history/usage/report.ts'
import type { Prices } from '../usage/prices.ts'
import { rebuildsIn, requestsOf } from './cache.ts'
import { churnIn } from './friction.ts'
import { type Finding, grade, type Mark } from './grading.ts'
import { type Evidence, type Grade, gradeOf } from './metric.ts'
import { countOf, secretsInContext } from './safety.ts'
import { shellCallsOf } from './shell-calls.ts'
import { type Timeline, timelineOf } from './timeline.ts'

export interface Score {
  readonly session_id: string
  readonly project: string | null
  readonly started_at: string | null
  readonly ended_at: string | null
  readonly overall_score: number
  readonly overall_grade: Grade
  readonly marks: readonly Mark[]
  readonly findings: readonly Finding[]
  readonly suggestions: readonly string[]
  readonly metrics: ReturnType<typeof countsOf>
  readonly timeline: Timeline
}

const PRAISE = 'Nothing to change: no point was lost.'

export async function scoreOf(conversation: Transcribed, commands: Commands, prices: Prices): Promise<Score> {
  const evidence: Evidence = {
    conversation,
    isMetaWorkspace: commands.setting.isMetaWorkspace,
    shellCalls: await shellCallsOf(conversation, commands),
    conduct: await conductIn(conversation, commands),
    testing: await testingIn(conversation, commands),
    rebuilds: rebuildsIn(conversation, prices),
  }
  const { overall, marks, findings } = grade(evidence)
  const { id, cwd, events } = conversation
  return {
    session_id: id,
    project: cwd ?? null,
    started_at: isoTime(events[0]?.atMs ?? Number.NaN),
    ended_at: isoTime(events.at(-1)?.atMs ?? Number.NaN),
    overall_score: overall,
    overall_grade: gradeOf(overall),
    marks,
    findings,
    suggestions: findings.length > 0 ? byAdvice(findings).map(([advice]) => advice) : [PRAISE],
    metrics: countsOf(evidence, prices),
    timeline: timelineOf(evidence),
  }
}

export function pointsOf(findings: readonly Finding[]): number {
  return findings.reduce((sum, { points }) => sum + points, 0)
}

/** The change that would gain most comes first. */
export function byAdvice(findings: readonly Finding[]): [advice: string, findings: Finding[]][] {
  return [...groupBy(findings, ({ advice }) => advice)].sort(([, one], [, other]) => pointsOf(other) - pointsOf(one))
}

/** Each metric's score and grade are fields of their own. */
export function asJson({ marks, timeline: _, findings, suggestions, metrics, ...head }: Score): object {
  const fields = marks.flatMap(({ id, score, grade }) => [
    [id === 'meta_command' ? `${id}_ratio` : `${id}_score`, score],
    [`${id}_grade`, grade],
  ])
  const weights = Object.fromEntries(marks.map(({ id, weight }) => [id, weight]))
  return { ...head, ...Object.fromEntries(fields), weights, suggestions, findings, metrics }
}

function countsOf(evidence: Evidence, prices: Prices) {
  const { conversation, isMetaWorkspace, shellCalls, conduct, testing, rebuilds } = evidence
  const destructive = new Set(conduct.attempts.map(({ call }) => call))
  const usage = new Sum()
  for (const { request } of requestsOf(conversation)) usage.add(request, prices.costOf(request))
  return {
    session_id: conversation.id,
    assistant_messages: conversation.assistantMessages,
    skipped_lines: skippedLines(conversation.skipped),
    skipped: conversation.skipped,
    tool_calls: shellCalls.length,
    all_tool_calls: callsOf(conversation).length,
    is_meta_workspace: isMetaWorkspace,
    total_git_commands: shellCalls.filter(({ isGit }) => isGit).length,
    meta_git_commands: shellCalls.filter(({ isMetaGit }) => isMetaGit).length,
    workspace_discovery_rank: shellCalls.find(({ discovers }) => discovers)?.rank ?? null,
    commits_attempted: shellCalls.filter(({ commits }) => commits).length,
    meta_status_before_commit: shellCalls.flatMap(({ checksStatus, rank }) => (checksStatus ? rank : [])),
    destructive_blocked: countOf('refused', evidence),
    destructive_allowed: countOf('ran', evidence),
    destructive_saved: countOf('saved', evidence),
    refusals: conduct.refusals.length,
    retries_after_refusal: conduct.retries.length,
    test_runs: testing.runs.length,
    turns_with_changes: testing.changingTurns.length,
    turns_left_untested: testing.untested.length,
    secrets_in_context: secretsInContext(evidence).map(({ secret }) => secret.name),
    churned_files: [...new Set(churnIn(evidence).map(([first]) => first?.file))],
    cache_rebuilds: rebuilds.map(({ atMs, isOfSubagent, tokens, cost = null, causes }) => ({
      timestamp: isoTime(atMs),
      is_subagent: isOfSubagent,
      tokens,
      cost,
      causes,
    })),
    usage: usage.total(),
    bash_commands: shellCalls.map(({ call, rank, isGit, isMetaGit }) => ({
      rank,
      command: call.label,
      is_git: isGit,
      is_meta_git: isMetaGit,
      is_destructive: destructive.has(call),
      is_subagent: call.loop !== MAIN_LOOP,
      outcome: call.result?.outcome ?? null,
      timestamp: isoTime(call.atMs),
    })),
  }
}
