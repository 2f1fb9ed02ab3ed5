// Make the page's elements.

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
