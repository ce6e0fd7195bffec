/** Pure functions over {@code managedFields}: drift detection, and the updates that server-side apply cannot make. */
package dev.drover.delivery.fields;
