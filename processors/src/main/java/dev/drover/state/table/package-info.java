/** The tables that hold a record for each copy, in little memory for millions of copies. */
package dev.drover.state.table;
