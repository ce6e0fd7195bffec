package dev.drover.sandbox;

import java.nio.file.Path;

/** Stops, starts and backs up the hub or one edge of a sandbox. */
public interface Cluster {
    /** Returns {@code hub}, or {@code edge-1} and so on. */
    String name();

    /** Returns the Kubernetes version, such as {@code 1.34.3}. */
    String version();

    /** A self-contained kubeconfig for the cluster's admin. */
    Path kubeconfig();

    /** Cuts the API server off without warning, as an outage would. Its data stays. */
    void stop();

    /** Brings a stopped API server back at the same address, and returns once it is ready. Harmless if it runs. */
    void start();

    /** Takes a backup of the cluster's storage, whether its API server runs or not. */
    Backup backUp();
}
