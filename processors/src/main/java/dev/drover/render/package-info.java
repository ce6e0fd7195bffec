/** Turns a hub object into the copy for one edge. It has the beans of desired-state.yaml and transform.yaml. */
package dev.drover.render;
