/** The engine's side of the dialects: what they may read, and the bean that dialects.yaml calls for their writes. */
package dev.drover.dialect;
