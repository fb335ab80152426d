import { parentPort, workerData } from 'node:worker_threads'
import { readQueue } from './read-requests.ts'

parentPort?.postMessage(readQueue(workerData))
