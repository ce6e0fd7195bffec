package dev.drover.dialect.kubestellar;

import dev.drover.core.HubObject;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import java.util.List;
import java.util.Set;

/** A policy that was exported from KubeStellar brings its controller's finalizer, which nothing else would remove. */
final class ExportedFinalizers {

    private static final Set<String> UPSTREAM =
            Set.of("bindingpolicy.kubestellar.io/kscontroller", "placement.kubestellar.io/kscontroller");

    private ExportedFinalizers() {}

    static HubWrite amend(HubObject policy) {
        MetadataPatch patch = new MetadataPatch(policy);
        patch.dropFinalizers(each -> policy.isDeleting() && UPSTREAM.contains(each));
        return patch.amendment(List.of(policy.key()));
    }
}
