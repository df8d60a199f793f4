// Takes the place of `string-width` in yargs. Our help is ASCII, and that package's Unicode tables take 30 ms to load.
export default (text) => text.length;
