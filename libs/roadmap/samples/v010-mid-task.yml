context: |-
  # Recipe box

  A command line tool in Go.

  - Units: metric inside
  - No network access
tasks:
- id: d2caf73e
  description: Write the importer
  status: completed
  attempts: 1
  progress:
  - 'Format: one recipe per file'
  - |-
    Handles:
      - grams
      - cups
  - "Cr\xE8me br\xFBl\xE9e parses \u2713 and it's \"fine\" # really"
  completed_at: 1799082601.5694485
  started_at: 1799082598.1377249
  created_at: 1799082591.8484972
  run_time: 3.4316325187683105
- id: 9e26be7b
  description: "\xDCbersetze die Men\xFCs \u2014 \u732E\u7ACB, \U0001F372\nZweite Zeile"
  status: completed
  attempts: 1
  progress:
  - "\u5B8C\u4E86 \U0001F372"
  completed_at: 1799082603.7407558
  started_at: 1799082602.079262
  created_at: 1799082592.5402422
  run_time: 1.6614470481872559
- id: 7e2d05d1
  description: Add a barcode scanner
  status: failed
  attempts: 1
  progress:
  - 'Stuck: there is no camera here'
  completed_at: 1799082605.8784766
  started_at: 1799082604.205437
  created_at: 1799082593.4309926
  run_time: 1.6729907989501953
- id: a4f5f0df
  description: Print recipe cards
  status: cancelled
  attempts: 0
  progress: []
  created_at: 1799082594.4067752
  run_time: 0.0
- id: 111cd6f5
  description: Build the shopping list
  status: in_progress
  attempts: 1
  progress:
  - Half of the list is grouped by aisle
  started_at: 1799082606.0348547
  last_started_at: 1799082606.0348547
  created_at: 1799082595.3173878
  run_time: 0.0
  pid: 30447
  last_heartbeat: 1799082606.0882447
- id: cf6bd4d0
  description: Export to PDF
  status: pending
  attempts: 0
  progress: []
  runner: scripted-agent --pdf
  created_at: 1799082596.0966623
  run_time: 0.0
config:
  retries: 3
  runner: scripted-agent
  hooks:
  - roadmap
  time_limit: 45
