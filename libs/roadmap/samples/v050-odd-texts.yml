goal: ''
tasks:
- id: c389bbcc
  description: '42'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082556.166625
  run_time: 0.0
- id: 39c5a24e
  description: 'off'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082556.4245882
  run_time: 0.0
- id: ab20dc8f
  description: 'True'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082556.621772
  run_time: 0.0
- id: ee220cb7
  description: '~'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082556.8595998
  run_time: 0.0
- id: 268cfed9
  description: 'NULL'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082557.111857
  run_time: 0.0
- id: '87693127'
  description: '2031-07-04'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082557.337611
  run_time: 0.0
- id: 4d2bbf9b
  description: 6e8
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082557.558052
  run_time: 0.0
- id: 076bb25c
  description: '0x1F'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082557.7554703
  run_time: 0.0
- id: 07e7b256
  description: '3_141'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082558.0225735
  run_time: 0.0
- id: f16e52a5
  description: 08:15
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082558.2578547
  run_time: 0.0
- id: fa88fb80
  description: '.inf'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082558.4859486
  run_time: 0.0
- id: 1f7ff26c
  description: 'key: value # note'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082558.726488
  run_time: 0.0
- id: 742625da
  description: '"in quotes"'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082558.9347706
  run_time: 0.0
- id: 0cb9ac46
  description: '*star &and !bang'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082559.1422544
  run_time: 0.0
- id: 7342a2b5
  description: '{{roadmap}} [x, y]'
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082559.3475623
  run_time: 0.0
- id: 48ab3445
  description: stir and stir and stir and stir and stir and stir and stir and stir and stir and stir and stir and stir and stir and stir and serve
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082559.5502453
  run_time: 0.0
- id: dcff6d50
  description: "\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8\xF8"
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082559.7530713
  run_time: 0.0
- id: df806b04
  description: "trailing space \nnext"
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082559.9699934
  run_time: 0.0
- id: 7e0eb717
  description: "one\r\ntwo"
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082560.1739016
  run_time: 0.0
- id: a6f6db8c
  description: "bell \a and \e[1m"
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082560.3730202
  run_time: 0.0
- id: 27de2365
  description: "next\Nline\Ppara"
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082560.5859146
  run_time: 0.0
- id: dcc55642
  description: "tab\there"
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082560.815025
  run_time: 0.0
config:
  retries: 3
  runner: agy
  time_limit: 60
