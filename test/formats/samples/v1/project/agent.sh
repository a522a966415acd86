#!/bin/sh
id=$LEMMING_PARENT_TASK_ID
echo '{"type":"usage","usage":{"input":100,"output":20,"cached":0,"cost":0.25}}'
case $id in
  landed) echo "Opening hours" > hours.txt; lemming progress $id "Wrote the hours" ;;
  failed) echo "Half done" > prices.txt; exec lemming fail $id "No price list" ;;
  asks) exec lemming ask "Which currency?" ;;
  *) echo "A side job" > side.txt ;;
esac
echo '{"type":"final","text":"Done."}'
lemming complete $id
