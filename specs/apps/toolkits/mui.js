import {
  Autocomplete,
  Chip,
  IconButton,
  MenuItem,
  Rating,
  Select,
  Slider,
  SvgIcon,
  Switch,
  TextField,
  Tooltip,
} from '@mui/material';
import { h, keep, mount } from './mount.js';

const second = (name) => (_event, value) => keep(name)(value);
const sizes = ['Small', 'Large'].map((value) => h(MenuItem, { value }, value));

mount(
  h(
    Select,
    {
      defaultValue: 'Small',
      inputProps: { 'aria-label': 'Size' },
      onChange: ({ target }) => keep('size')(target.value),
    },
    ...sizes,
  ),
  h(Autocomplete, {
    options: ['Maple', 'Oak'],
    renderInput: (given) => h(TextField, { ...given, label: 'Tree' }),
    onChange: second('tree'),
  }),
  h(Slider, { 'aria-label': 'Price', max: 500, style: { width: 300 }, onChange: second('price') }),
  h(Rating, { onChange: second('stars') }),
  h(Switch, { slotProps: { input: { 'aria-label': 'Gift' } }, onChange: second('gift') }),
  h(Chip, { label: 'urgent', onDelete: () => keep('chip')('deleted') }),
  h(
    Tooltip,
    { title: 'Archive' },
    h(IconButton, { onClick: () => keep('archived')(true) }, h(SvgIcon, {}, h('circle', { r: 9 }))),
  ),
);
