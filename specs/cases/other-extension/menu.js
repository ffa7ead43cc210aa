parent.postMessage('menu shown', '*');
