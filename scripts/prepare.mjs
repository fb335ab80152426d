// Builds dist/ when npm installs from a checkout or a git URL. It is plain JavaScript, since it may have no tools yet.

import { execSync } from 'node:child_process'
import fs from 'node:fs'

// A global install from git leaves out the development dependencies.
if (!fs.existsSync('node_modules/esbuild'))
  execSync('npm ci --global=false --include=dev --ignore-scripts --prefix .', { stdio: ['ignore', 2, 2] })
// `npm pack` prints the tarball's name on stdout, for scripts to read.
execSync('npm run --silent build', { stdio: ['ignore', 2, 2] })
