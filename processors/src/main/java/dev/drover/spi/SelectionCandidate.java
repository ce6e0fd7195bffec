package dev.drover.spi;

import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A hub object, with all that a policy may ask about it.
 *
 * @param namespaceLabels of its Namespace, or its own if it is one; null if there is none, or it has not been seen
 * @param isGuarded whether only a rule that names its namespace or its Helm release outright may select it
 * @param helmRecords tells whether a release in another namespace lists it
 */
public record SelectionCandidate(
        HubObject object,
        ApiResource resource,
        @Nullable Map<String, String> namespaceLabels,
        boolean isGuarded,
        HelmRecords helmRecords) {}
