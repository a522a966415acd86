import { Bar, BarChart, LabelList, Pie, PieChart, XAxis, YAxis } from 'recharts';
import type { ReportTask } from '@lemming/engine/review/report-schema.js';
import { STATUSES, VERDICTS } from '../tasks/labels.js';
import { firstLine, formatCost, formatTokens } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { FILL } from '../ui/tone.js';
import { Legend } from './legend.js';

const BARS = 6;
const BAR_PX = 38;
const BOX = 'flex flex-1 items-center rounded-lg border p-4';

// The table of tasks has the same figures, so the drawings themselves are hidden from screen readers.
export function Charts({ tasks }: { tasks: ReportTask[] }) {
  return (
    <div className="grid grid-cols-1 gap-x-5 gap-y-7 lg:grid-cols-[3fr_2fr]">
      <Spend tasks={tasks} />
      <Verdicts tasks={tasks} />
    </div>
  );
}

/** Cost where runners report it, else tokens, which is all that a local model has. */
function Spend({ tasks }: { tasks: ReportTask[] }) {
  const [measure, title, format] = tasks.some(({ cost }) => cost)
    ? (['cost', 'Costliest tasks', formatCost] as const)
    : (['tokens', 'Most tokens', formatTokens] as const);
  const bars = tasks
    .map((task) => ({ name: firstLine(task.description), value: task[measure] ?? 0 }))
    .filter(({ value }) => value > 0)
    .sort((a, b) => b.value - a.value)
    .slice(0, BARS);
  return (
    <Section title={bars.length > 0 ? title : 'Cost'} className="flex flex-col">
      {bars.length === 0 ? (
        <p className={`${BOX} justify-center text-muted`}>The runner reported no tokens or cost.</p>
      ) : (
        <div aria-hidden className={BOX}>
          <BarChart
            responsive
            accessibilityLayer={false}
            layout="vertical"
            data={bars}
            width="100%"
            height={bars.length * BAR_PX + 8}
            margin={{ top: 12, right: 52, bottom: -4, left: 0 }}
          >
            <XAxis type="number" domain={[0, 'dataMax']} hide />
            <YAxis type="category" hide />
            <Bar dataKey="value" fill="var(--brand-fill)" barSize={8} radius={3} isAnimationActive={false}>
              <LabelList
                dataKey="name"
                content={({ y, value }) => (
                  <foreignObject y={Number(y) - 19} width="100%" height={18}>
                    <p className="truncate text-xs text-soft">{value}</p>
                  </foreignObject>
                )}
              />
              <LabelList
                dataKey="value"
                position="right"
                className="fill-ink text-xs font-medium"
                formatter={(value) => format(Number(value))}
              />
            </Bar>
          </BarChart>
        </div>
      )}
    </Section>
  );
}

function Verdicts({ tasks }: { tasks: ReportTask[] }) {
  const results = tasks.map(({ status, verdict }) =>
    status === 'completed' ? VERDICTS[verdict ?? 'unchecked'] : STATUSES[status],
  );
  const slices = [...Object.values(VERDICTS), ...Object.values(STATUSES)]
    .map((kind) => ({
      label: kind.label,
      tone: kind.tone,
      fill: FILL[kind.tone],
      count: results.filter((result) => result === kind).length,
    }))
    .filter(({ count }) => count > 0);
  return (
    <Section title="Verdicts" className="flex flex-col">
      <div className={`${BOX} justify-center gap-6`}>
        <div aria-hidden>
          <PieChart accessibilityLayer={false} width={140} height={140}>
            <Pie
              data={slices}
              dataKey="count"
              nameKey="label"
              innerRadius={48}
              outerRadius={68}
              startAngle={90}
              endAngle={-270}
              stroke="var(--surface)"
              strokeWidth={2}
              rootTabIndex={-1}
              isAnimationActive={false}
            />
          </PieChart>
        </div>
        <Legend entries={slices} className="space-y-1.5" />
      </div>
    </Section>
  );
}
