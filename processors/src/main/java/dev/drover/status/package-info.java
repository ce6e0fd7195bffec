/** Folds the reports of an object's copies into one status, from values alone. */
package dev.drover.status;
