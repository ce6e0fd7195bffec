/** Tells which edges a hub object goes to, and why, for {@code drover explain}. */
@NullMarked
package dev.drover.preview.explain;

import org.jspecify.annotations.NullMarked;
