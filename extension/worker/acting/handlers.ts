import type { TabHandlers } from '../context.ts';
import { navigate } from '../loading/load.ts';
import { answerDialog } from './dialog.ts';
import { drag } from './drag.ts';
import { fill } from './fill.ts';
import { activate, press } from './gestures.ts';
import { scroll } from './scroll.ts';
import { upload } from './upload.ts';

export const actingHandlers: TabHandlers<
  'navigate' | 'scroll' | 'fill' | 'upload' | 'activate' | 'press' | 'drag' | 'dialog'
> = {
  navigate,
  scroll,
  fill,
  upload,
  activate,
  press,
  drag,
  dialog: answerDialog,
};
