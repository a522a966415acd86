import { type EvalTask, fn, source } from './task.js';

/** The half to look at while changing the agent. */
export const TUNING: readonly EvalTask[] = [
  {
    name: 'wrong-operator',
    prompt: 'Fix the bug in add in math.js.',
    module: 'math.js',
    files: { 'math.js': source(fn('add(a, b)', 'return a - b;')) },
    solution: { 'math.js': source(fn('add(a, b)', 'return a + b;')) },
    shown: [['add(2, 3)', 5]],
    hidden: [
      ['add(-1, 1)', 0],
      ['add(7, 10)', 17],
    ],
  },
  {
    name: 'off-by-one',
    prompt: 'Fix the failing tests.',
    module: 'list.js',
    files: { 'list.js': source(fn('last(items)', 'return items[items.length];')) },
    solution: { 'list.js': source(fn('last(items)', 'return items[items.length - 1];')) },
    shown: [['last([1, 2, 3])', 3]],
    hidden: [
      ["last(['a'])", 'a'],
      ['last([5, 4])', 4],
    ],
  },
  {
    name: 'empty-body',
    prompt: 'Implement reverse in text.js. It returns the string backwards.',
    module: 'text.js',
    files: { 'text.js': source(fn('reverse(text)', '// TODO')) },
    solution: { 'text.js': source(fn('reverse(text)', "return [...text].reverse().join('');")) },
    shown: [["reverse('abc')", 'cba']],
    hidden: [
      ["reverse('')", ''],
      ["reverse('ab cd')", 'dc ba'],
    ],
  },
  {
    name: 'new-file',
    prompt: 'Create square.js, a CommonJS module that exports a function square(n).',
    module: 'square.js',
    files: {},
    solution: { 'square.js': source(fn('square(n)', 'return n * n;')) },
    shown: [['square(3)', 9]],
    hidden: [
      ['square(-4)', 16],
      ['square(0)', 0],
    ],
  },
  {
    name: 'add-function',
    prompt: 'Add a function isOdd(n) to parity.js and export it. Keep isEven.',
    module: 'parity.js',
    files: { 'parity.js': source(fn('isEven(n)', 'return n % 2 === 0;')) },
    solution: {
      'parity.js': source(fn('isEven(n)', 'return n % 2 === 0;'), fn('isOdd(n)', 'return n % 2 !== 0;')),
    },
    shown: [
      ['isOdd(3)', true],
      ['isEven(2)', true],
    ],
    hidden: [
      ['isOdd(-3)', true],
      ['isOdd(8)', false],
    ],
  },
  {
    name: 'empty-input',
    prompt: 'Make average in stats.js return 0 for an empty array.',
    module: 'stats.js',
    files: {
      'stats.js': source(fn('average(values)', 'return values.reduce((a, b) => a + b) / values.length;')),
    },
    solution: {
      'stats.js': source(
        fn('average(values)', 'return values.length ? values.reduce((a, b) => a + b) / values.length : 0;'),
      ),
    },
    shown: [['average([])', 0]],
    hidden: [
      ['average([2, 4])', 3],
      ['average([5])', 5],
    ],
  },
  {
    name: 'text-sort',
    prompt: 'Fix sortNumbers in sort.js. It must sort by value, from small to large.',
    module: 'sort.js',
    files: { 'sort.js': source(fn('sortNumbers(values)', 'return [...values].sort();')) },
    solution: { 'sort.js': source(fn('sortNumbers(values)', 'return [...values].sort((a, b) => a - b);')) },
    shown: [['sortNumbers([10, 9, 1])', [1, 9, 10]]],
    hidden: [['sortNumbers([-1, -10, 2])', [-10, -1, 2]]],
  },
  {
    name: 'rename',
    prompt: 'Rename the function twice in numbers.js to double, also in the exports.',
    module: 'numbers.js',
    files: { 'numbers.js': source(fn('twice(n)', 'return n * 2;')) },
    solution: { 'numbers.js': source(fn('double(n)', 'return n * 2;')) },
    shown: [['double(4)', 8]],
    hidden: [
      ['double(-1)', -2],
      ['twice === undefined', true],
    ],
  },
  {
    name: 'syntax-error',
    prompt: 'Fix the failing tests.',
    module: 'greet.js',
    files: { 'greet.js': source(fn('greet(name)', "return 'Hello, ' + name + '!;")) },
    solution: { 'greet.js': source(fn('greet(name)', "return 'Hello, ' + name + '!';")) },
    shown: [["greet('world')", 'Hello, world!']],
    hidden: [["greet('you')", 'Hello, you!']],
  },
  {
    name: 'boundary',
    prompt: 'Fix isAdult in age.js. A person of exactly 18 is an adult.',
    module: 'age.js',
    files: { 'age.js': source(fn('isAdult(age)', 'return age > 18;')) },
    solution: { 'age.js': source(fn('isAdult(age)', 'return age >= 18;')) },
    shown: [['isAdult(18)', true]],
    hidden: [
      ['isAdult(17)', false],
      ['isAdult(40)', true],
    ],
  },
  {
    name: 'bug-in-helper',
    prompt: 'Fix the failing tests.',
    module: 'cart.js',
    files: {
      'cart.js': source(
        "const { lineTotal } = require('./line.js');",
        fn('total(lines)', 'return lines.reduce((sum, line) => sum + lineTotal(line), 0);'),
      ),
      'line.js': source(fn('lineTotal(line)', 'return line.price + line.count;')),
    },
    solution: { 'line.js': source(fn('lineTotal(line)', 'return line.price * line.count;')) },
    shown: [['total([{ price: 3, count: 4 }])', 12]],
    hidden: [['total([{ price: 2, count: 5 }, { price: 1, count: 1 }])', 11]],
  },
  {
    name: 'count-words',
    prompt: 'Implement countWords in words.js. Words are separated by any amount of white space.',
    module: 'words.js',
    files: { 'words.js': source(fn('countWords(text)', '// TODO')) },
    solution: {
      'words.js': source(fn('countWords(text)', 'return text.split(/\\s+/).filter(Boolean).length;')),
    },
    shown: [
      ["countWords('a  b')", 2],
      ["countWords('')", 0],
    ],
    hidden: [["countWords(' one two three ')", 3]],
  },
];
