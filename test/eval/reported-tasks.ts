import { type EvalTask, fn, source } from './task.js';

/** The half whose results are published. Do not tune the agent on these. */
export const REPORTED: readonly EvalTask[] = [
  {
    name: 'swapped-comparison',
    prompt: 'Fix the bug in larger in compare.js.',
    module: 'compare.js',
    files: { 'compare.js': source(fn('larger(a, b)', 'return a < b ? a : b;')) },
    solution: { 'compare.js': source(fn('larger(a, b)', 'return a > b ? a : b;')) },
    shown: [['larger(2, 5)', 5]],
    hidden: [
      ['larger(9, 1)', 9],
      ['larger(-2, -7)', -2],
    ],
  },
  {
    name: 'loop-start',
    prompt: 'Fix the failing tests.',
    module: 'sum.js',
    files: {
      'sum.js': source(
        fn(
          'sum(values)',
          'let total = 0;',
          'for (let i = 1; i < values.length; i++) total += values[i];',
          'return total;',
        ),
      ),
    },
    solution: { 'sum.js': source(fn('sum(values)', 'return values.reduce((a, b) => a + b, 0);')) },
    shown: [['sum([1, 2, 3])', 6]],
    hidden: [
      ['sum([])', 0],
      ['sum([10])', 10],
    ],
  },
  {
    name: 'factorial',
    prompt: 'Implement factorial in factorial.js. The factorial of 0 is 1.',
    module: 'factorial.js',
    files: { 'factorial.js': source(fn('factorial(n)', '// TODO')) },
    solution: { 'factorial.js': source(fn('factorial(n)', 'return n < 2 ? 1 : n * factorial(n - 1);')) },
    shown: [['factorial(4)', 24]],
    hidden: [
      ['factorial(0)', 1],
      ['factorial(6)', 720],
    ],
  },
  {
    name: 'new-module',
    prompt:
      'Create shout.js, a CommonJS module that exports a function shout(text). It returns the text in upper case.',
    module: 'shout.js',
    files: {},
    solution: { 'shout.js': source(fn('shout(text)', 'return text.toUpperCase();')) },
    shown: [["shout('hi')", 'HI']],
    hidden: [
      ["shout('a b')", 'A B'],
      ["shout('')", ''],
    ],
  },
  {
    name: 'second-function',
    prompt: 'Add a function perimeter(width, height) to rectangle.js and export it. Keep area.',
    module: 'rectangle.js',
    files: { 'rectangle.js': source(fn('area(width, height)', 'return width * height;')) },
    solution: {
      'rectangle.js': source(
        fn('area(width, height)', 'return width * height;'),
        fn('perimeter(width, height)', 'return 2 * (width + height);'),
      ),
    },
    shown: [
      ['perimeter(2, 3)', 10],
      ['area(2, 3)', 6],
    ],
    hidden: [
      ['perimeter(1, 1)', 4],
      ['area(4, 5)', 20],
    ],
  },
  {
    name: 'zero-divisor',
    prompt: 'Make divide in divide.js return null when the divisor is 0.',
    module: 'divide.js',
    files: { 'divide.js': source(fn('divide(a, b)', 'return a / b;')) },
    solution: { 'divide.js': source(fn('divide(a, b)', 'return b === 0 ? null : a / b;')) },
    shown: [['divide(1, 0)', null]],
    hidden: [
      ['divide(6, 3)', 2],
      ['divide(0, 5)', 0],
    ],
  },
  {
    name: 'first-match-only',
    prompt: 'Fix dashes in dashes.js. It must replace every space, not only the first.',
    module: 'dashes.js',
    files: { 'dashes.js': source(fn('dashes(text)', "return text.replace(' ', '-');")) },
    solution: { 'dashes.js': source(fn('dashes(text)', "return text.replaceAll(' ', '-');")) },
    shown: [["dashes('a b c')", 'a-b-c']],
    hidden: [
      ["dashes('one')", 'one'],
      ["dashes('w x y z')", 'w-x-y-z'],
    ],
  },
  {
    name: 'default-value',
    prompt: "Change label in label.js so that name defaults to 'unnamed'.",
    module: 'label.js',
    files: { 'label.js': source(fn('label(name)', "return '[' + name + ']';")) },
    solution: { 'label.js': source(fn("label(name = 'unnamed')", "return '[' + name + ']';")) },
    shown: [['label()', '[unnamed]']],
    hidden: [["label('box')", '[box]']],
  },
  {
    name: 'missing-return',
    prompt: 'Fix the failing tests.',
    module: 'unique.js',
    files: { 'unique.js': source(fn('unique(items)', '[...new Set(items)];')) },
    solution: { 'unique.js': source(fn('unique(items)', 'return [...new Set(items)];')) },
    shown: [['unique([1, 1, 2])', [1, 2]]],
    hidden: [
      ["unique(['b', 'a', 'b'])", ['b', 'a']],
      ['unique([])', []],
    ],
  },
  {
    name: 'leap-year',
    prompt:
      'Fix isLeapYear in year.js. A year that is divisible by 100 is a leap year only if it is divisible by 400.',
    module: 'year.js',
    files: { 'year.js': source(fn('isLeapYear(year)', 'return year % 4 === 0;')) },
    solution: {
      'year.js': source(
        fn('isLeapYear(year)', 'return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);'),
      ),
    },
    shown: [
      ['isLeapYear(1900)', false],
      ['isLeapYear(2024)', true],
    ],
    hidden: [
      ['isLeapYear(2000)', true],
      ['isLeapYear(2023)', false],
    ],
  },
  {
    name: 'wrong-constant',
    prompt: 'Fix the failing tests.',
    module: 'clock.js',
    files: {
      'clock.js': source(
        "const { MINUTES_PER_HOUR } = require('./units.js');",
        fn('toMinutes(hours)', 'return hours * MINUTES_PER_HOUR;'),
      ),
      'units.js': 'module.exports = { MINUTES_PER_HOUR: 100 };\n',
    },
    solution: { 'units.js': 'module.exports = { MINUTES_PER_HOUR: 60 };\n' },
    shown: [['toMinutes(2)', 120]],
    hidden: [['toMinutes(0.5)', 30]],
  },
  {
    name: 'clamp',
    prompt: 'Implement clamp(value, low, high) in clamp.js. It keeps value between low and high.',
    module: 'clamp.js',
    files: { 'clamp.js': source(fn('clamp(value, low, high)', '// TODO')) },
    solution: {
      'clamp.js': source(fn('clamp(value, low, high)', 'return Math.min(Math.max(value, low), high);')),
    },
    shown: [
      ['clamp(15, 0, 10)', 10],
      ['clamp(5, 0, 10)', 5],
    ],
    hidden: [['clamp(-3, 0, 10)', 0]],
  },
];
