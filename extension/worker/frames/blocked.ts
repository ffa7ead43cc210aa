import type { PosternError } from '../../../actions/errors.ts';

export function whenDialogBlocks(_chromeId: number, _listener: (error: PosternError) => void): () => void {
  return () => undefined;
}
