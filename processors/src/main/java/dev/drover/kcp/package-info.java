/** The kinds of kcp's transparent multi-cluster scheduling, as a dialect. Nothing imports it. */
package dev.drover.kcp;
