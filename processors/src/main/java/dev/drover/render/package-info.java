/** Turns a hub object into the copy that an edge is sent, from values alone. */
package dev.drover.render;
