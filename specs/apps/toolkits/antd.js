import { DatePicker, Dropdown, Menu, Select, Slider, Table, Tag, Tooltip, Tree } from 'antd';
import { h, keep, mount } from './mount.js';

const years = Array.from({ length: 200 }, (_, at) => ({ value: String(1900 + at) }));
const columns = [{ title: 'Name', dataIndex: 'key', sorter: (one, other) => one.key.localeCompare(other.key) }];
const more = [{ key: 'more', label: 'More', children: [{ key: 'export', label: 'Export' }] }];

mount(
  h(Select, {
    'aria-label': 'Year',
    defaultValue: '1900',
    options: years,
    showSearch: true,
    style: { width: 200 },
    onChange: keep('year'),
  }),
  h(Slider, { ariaLabelForHandle: 'Price', max: 500, onChange: keep('price') }),
  h(Tooltip, { title: 'Remove it' }, h(Tag, { closable: true, onClose: () => keep('tag')('closed') }, 'urgent')),
  h(DatePicker, { 'aria-label': 'Day', onChange: (day) => keep('day')(day.date()) }),
  h(
    Dropdown,
    { menu: { items: [{ key: 'archive', label: 'Archive' }], onClick: ({ key }) => keep('action')(key) } },
    h('a', {}, 'Actions'),
  ),
  h(Menu, {
    mode: 'vertical',
    style: { width: 200 },
    items: more,
    subMenuOpenDelay: 0.3,
    onClick: ({ key }) => keep('menu')(key),
  }),
  h(Tree, {
    treeData: [{ key: 'beds', title: 'Beds', children: [{ key: 'north', title: 'North' }] }],
    onSelect: keep('node'),
  }),
  h(Table, {
    columns,
    dataSource: [{ key: 'Oak' }, { key: 'Ash' }],
    pagination: false,
    onChange: (_page, _filter, { order }) => keep('order')(order),
  }),
);
