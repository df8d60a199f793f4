export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --code: #f6f7f9; --text: #1b2029; --quiet: #59626f; --line: #d9dde3; --accent: #1f5fc4;
  --new: #c2262e; --fixed: #17753a; --known: #855d00; --removed: #ffe9e8; --added: #e0f6e6; --warning: #fff5d6;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11141a; --card: #1a1f27; --code: #11141a; --text: #e4e8ee; --quiet: #9ba5b3; --line: #323a46; --accent: #7db2ff;
    --new: #ff8580; --fixed: #5fd087; --known: #e3b94d; --removed: #3c1d20; --added: #15321f; --warning: #362c10;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 24px; max-width: 1240px; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 24px 0 8px; font-size: 18px; }
h4 { margin: 10px 0 4px; font-size: 13px; color: var(--quiet); }
p { margin: 4px 0; color: var(--quiet); overflow-wrap: anywhere; }
code, pre, .code { font: 12.5px/1.55 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; }
.new { --status: var(--new); } .fixed { --status: var(--fixed); } .known { --status: var(--known); }
nav, .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(230px, 1fr)); gap: 12px; margin-top: 12px; }
nav a, figure, .finding, .card, .warning { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: 8px 14px; margin: 0; }
nav a { color: var(--quiet); text-decoration: none; }
nav b { font-size: 26px; margin-right: 4px; color: var(--status, var(--text)); }
.warning { margin-top: 8px; background: var(--warning); color: var(--text); }
figcaption { font-size: 13px; font-weight: 600; color: var(--quiet); }
svg { display: block; margin-left: 48px; width: calc(100% - 48px); overflow: visible; }
svg line { stroke: var(--line); } svg rect { fill: var(--accent); } svg text { fill: var(--quiet); font-size: 11px; }
summary { cursor: pointer; overflow-wrap: anywhere; }
.finding { margin-bottom: 8px; border-left: 4px solid var(--status); }
.finding[open] .reason { display: none; }
.finding summary::after { content: ""; display: block; clear: both; }
.reason, .meta, dt { color: var(--quiet); }
.meta { float: right; font-size: 13px; padding-top: 2px; }
.tag { border: 1px solid var(--status); color: var(--status); border-radius: 10px; padding: 0 8px; font-size: 12px; white-space: nowrap; }
.cause { margin-top: 4px; color: var(--status); }
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 12px; }
.code { background: var(--code); border-radius: 6px; padding: 6px 0; overflow-x: auto; }
.code td, .replay { padding-inline: 10px; }
.code td { padding-block: 0; vertical-align: top; white-space: pre-wrap; overflow-wrap: anywhere; }
.code td:first-child { padding-left: calc(10px + 4ch); text-indent: -4ch; }
.code td + td { color: var(--accent); text-align: right; white-space: pre; }
.code td.long { white-space: pre-wrap; min-width: 24ch; }
.before .changed { background: var(--removed); } .after .changed { background: var(--added); }
.step td:first-child { color: var(--quiet); font-style: italic; }
.replay { user-select: all; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 12px; margin: 10px 0 2px; font-size: 13px; }
dd { margin: 0; overflow-wrap: anywhere; }
.card { overflow-x: auto; margin-bottom: 8px; }
.card th, .card td { padding: 4px 8px; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.card th { font-size: 13px; color: var(--quiet); }
.card tr + tr { border-top: 1px solid var(--line); }
.card tr > :first-child { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 14ch; }
.card table + table { margin-top: 12px; }
@media (max-width: 760px) {
  body { padding: 12px; }
  nav { grid-template-columns: 1fr 1fr; }
  .sides { grid-template-columns: minmax(0, 1fr); }
  .meta { float: none; display: block; }
}
`;
