goal: ''
tasks:
- id: 71e20455
  description: Looks like an exponent
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082555.8919134
  run_time: 0.0
- id: 00481926
  description: Starts with zeros
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082555.891921
  run_time: 0.0
  parent: 71e20455
- id: '90210337'
  description: Only digits
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082555.8919241
  run_time: 0.0
  parent: 00481926
- id: 190f98a1
  description: A child
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082555.8922062
  run_time: 0.0
  parent: '90210337'
config:
  retries: 3
  runner: agy
  time_limit: 60
