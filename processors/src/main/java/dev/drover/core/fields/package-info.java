/** Pure functions over the fields of Kubernetes objects, for the routes in render.yaml and deliver.yaml. */
package dev.drover.core.fields;
