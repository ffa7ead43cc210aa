// Forms with the habits of real shops and ticket systems. Each has a control named "Go", which posts to `path`.

interface AwkwardForm {
  html(path: string): string;
  expect: string;
  sealed: { fields: Record<string, string>; context: string };
}

export const AWKWARD_FORMS: Record<string, AwkwardForm> = {
  'a shop with a carousel and a card frame': {
    html: (
      path,
    ) => `<header>Free shipping over $50</header><div style="display:flex"><main><form id="form" method="post">
      <h2>Contact</h2><div><input id="email" placeholder=" " value="ada@example.test"><label for="email">Email</label></div>
      <p><label><input type="checkbox" checked style="position:absolute;opacity:0;width:1px;height:1px"> Send me offers</label></p>
      <label><input type="radio" name="shipping" checked>Standard $4.90</label>
      <label><input type="radio" name="shipping">Express $12.00</label>
      <input name="honeypot" style="position:absolute;left:-9999px"><iframe title="Card" sandbox height="40"></iframe>
      <button id="go">Go</button></form></main>
      <aside><table><tr><td>Kettle<td>$42.00<tr><td>Total<td>$46.90</table>
      <section aria-roledescription="carousel" id="offer">Teapot $19</section></aside></div>
      <footer><form><input aria-label="Newsletter"><button>Join</button></form></footer>
      <script>
        setInterval(() => (offer.textContent = 'Mug $' + Date.now() % 1000), 200);
        go.onpointerdown = () => go.append(document.createElement('i'));
        form.onsubmit = async (event) => {
          event.preventDefault();
          Object.assign(go, { disabled: true, textContent: 'Processing' });
          await fetch('${path}', { method: 'POST' });
          history.pushState(null, '', '/thanks');
          document.body.innerHTML = '<h1>Thank you, Ada!</h1>';
        };
      </script>`,
    expect: 'Thank you, Ada!',
    sealed: {
      fields: {
        Email: 'ada@example.test',
        'Send me offers': 'checked',
        shipping: 'Standard $4.90',
        Card: 'Postern cannot read what is in this frame, so the seal does not cover it.',
      },
      context: 'Contact\nStandard $4.90 Express $12.00\nKettle $42.00\nTotal $46.90',
    },
  },

  'a long page that is one form with no labels': {
    html: (path) => `<form id="form" method="post" action="${path}">
      <input type="hidden" name="__VIEWSTATE" value="${'x'.repeat(200_000)}"><nav><a href="/">Home</a><input name="search"></nav>
      <h1>New order</h1><table><tr><td>Item:<td><input name="ctl00$txt1" value="Printer">
      <tr><td>Speed<td><select name="ctl00$ddl2"><option>Slow<option selected>Fast</select></table>
      <div style="height:3000px"></div><a id="go" href="javascript:form.submit()">Go</a></form><p id="extra"></p>
      <script>
        new IntersectionObserver(([seen]) => seen.isIntersecting && (extra.textContent = 'Warranty $9')).observe(go);
      </script>`,
    expect: 'Thank you! No. 1',
    sealed: { fields: { search: '', 'Item:': 'Printer', Speed: 'Fast' }, context: 'New order\nWarranty $9' },
  },

  'a ticket dialog that autosaves': {
    html: (path) => `<h1>Board</h1><div id="box" role="dialog" aria-modal="true" aria-label="Create issue">
      <h2>Create issue</h2><form id="form"><p id="who">Assignee</p>
      <div><div>Grace</div><input role="combobox" aria-labelledby="who"></div><input type="hidden" name="assignee" value="7">
      <iframe title="Description" srcdoc="<body contenteditable>It <b>broke</b>"></iframe><p id="note">Saving…</p></form>
      <footer><button form="form">Go</button></footer></div>
      <script>
        setInterval(() => (note.textContent = 'Draft autosaved at step ' + Date.now()), 200);
        form.onsubmit = async (event) => {
          event.preventDefault();
          await fetch('${path}', { method: 'POST' });
          box.outerHTML = '<div id="flag">Issue <a href="/">OPS-481</a> has been created.</div>';
          flag.animate({ opacity: [0, 1] }, 400);
        };
      </script>`,
    expect: 'Issue OPS-1 has been created.',
    sealed: { fields: { Assignee: 'Grace', Description: 'It broke' }, context: 'Create issue\nGrace' },
  },
};
