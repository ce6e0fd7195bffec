package dev.drover.sandbox;

import java.nio.file.Path;

/** The hub or one edge of a sandbox. */
public interface Cluster {
    /** {@code hub}, or {@code edge-1} and so on. */
    String name();

    /** Its Kubernetes version, such as {@code 1.34.3}. */
    String version();

    /** A self-contained kubeconfig for the cluster's admin. */
    Path kubeconfig();

    /** Cuts the API server off without warning, as an outage would. Its data stays. */
    void stop();

    /** Brings a stopped API server back at the same address, and returns once it is ready. Harmless if it runs. */
    void start();

    /** Takes a backup of its storage, while it runs or not. */
    Backup backUp();
}
