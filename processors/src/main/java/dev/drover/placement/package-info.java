/** Decides, from values alone, which objects go to which edges. */
package dev.drover.placement;
