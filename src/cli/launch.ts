#!/usr/bin/env node
import { runBundle } from './code-cache.ts';

runBundle(import.meta);
