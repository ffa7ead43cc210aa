/** The build inlines these as text. */
declare module '*.html' {
  const text: string;
  export default text;
}
