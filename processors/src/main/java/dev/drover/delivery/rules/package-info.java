/** Pure decisions that choose the next request for a copy from its desired and observed state. */
package dev.drover.delivery.rules;
