/**
 * Implements a Propagation's {@code collect}. A ConfigMap or Secret of an edge that a rule matches is called an
 * original, and its counterpart on the hub a mirror. The package has the beans of collect.yaml.
 */
package dev.drover.collect;
