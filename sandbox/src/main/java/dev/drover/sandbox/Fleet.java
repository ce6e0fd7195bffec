package dev.drover.sandbox;

import java.nio.file.Path;
import java.util.List;

/** One way to run a hub and its edges. */
sealed interface Fleet permits ProcessFleet, K3sFleet {
    /** What a hub needs to keep its objects tidy. It has no controller that would run a workload. */
    String HUB_CONTROLLERS = "namespace,garbagecollector,serviceaccount,serviceaccount-token,"
            + "root-ca-cert-publisher,pvc-protection,pv-protection";

    /** Webhooks are workloads, so on a hub nothing would answer them. */
    String HUB_ADMISSION = "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook";

    /** Starts the clusters and returns them, the hub first, once all are ready. */
    List<Cluster> start(int edges, List<String> hubFlags);

    Path kubectl();

    boolean runsContainers();

    /** Ends whatever is not a recorded process. May be called while {@link #start} is under way. */
    void close();
}
