export { default, readSheet } from "read-excel-file/universal";
