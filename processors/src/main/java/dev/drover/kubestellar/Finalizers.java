package dev.drover.kubestellar;

import dev.drover.model.Amendment;
import dev.drover.model.HubObject;
import dev.drover.model.Markup;
import java.util.List;
import java.util.Set;

/** A policy that was exported from KubeStellar brings its controller's finalizer, which nothing else would remove. */
final class Finalizers {

    private static final Set<String> UPSTREAM =
            Set.of("bindingpolicy.kubestellar.io/kscontroller", "placement.kubestellar.io/kscontroller");

    private Finalizers() {}

    static Amendment amend(HubObject policy) {
        Markup markup = new Markup(policy);
        markup.dropFinalizers(each -> policy.isDeleting() && UPSTREAM.contains(each));
        return markup.amendment(List.of(policy.key()));
    }
}
