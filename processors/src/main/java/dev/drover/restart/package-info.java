/**
 * Implements {@code restartOnChange}: a workload's pod template carries a digest of each ConfigMap and Secret that it
 * names, as its edge holds them. Such a ConfigMap or Secret is called a setting. The package has the bean {@code
 * restarts}, of restarts.yaml.
 */
package dev.drover.restart;
