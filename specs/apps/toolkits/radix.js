import { ContextMenu, DropdownMenu as Menu, Select, Slider } from 'radix-ui';
import { h, keep, mount } from './mount.js';

const panel = { style: { background: '#fff' } };
const box = (width) => ({ display: 'block', position: 'relative', width, height: 20, background: '#888' });
const sizes = ['Small', 'Large'].map((value) => h(Select.Item, { value }, h(Select.ItemText, {}, value)));
const inner = h(Menu.SubContent, panel, h(Menu.Item, { onSelect: () => keep('menu')('export') }, 'Export'));
const more = h(Menu.Sub, {}, h(Menu.SubTrigger, {}, 'More'), h(Menu.Portal, {}, inner));
const rename = h(ContextMenu.Item, { onSelect: () => keep('context')('rename') }, 'Rename');

mount(
  h(
    Select.Root,
    { defaultValue: 'Small', onValueChange: keep('size') },
    h(Select.Trigger, { 'aria-label': 'Size' }, h(Select.Value)),
    h(Select.Portal, {}, h(Select.Content, panel, h(Select.Viewport, {}, ...sizes))),
  ),
  h(Menu.Root, {}, h(Menu.Trigger, {}, 'Actions'), h(Menu.Portal, {}, h(Menu.Content, panel, more))),
  h(
    Slider.Root,
    { max: 500, style: box(300), onValueChange: keep('price') },
    h(Slider.Track),
    h(Slider.Thumb, { 'aria-label': 'Price', style: box(20) }),
  ),
  h(
    ContextMenu.Root,
    {},
    h(ContextMenu.Trigger, {}, 'notes.txt'),
    h(ContextMenu.Portal, {}, h(ContextMenu.Content, panel, rename)),
  ),
);
