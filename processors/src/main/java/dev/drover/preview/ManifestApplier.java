package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiResponse;
import dev.drover.preview.HubDryRunClient.Target;
import java.util.Optional;

/** Imitates how one tool, kubectl or Helm, applies a manifest to an object that the hub has. Any thread may call it. */
interface ManifestApplier {
    /** The hub's answer to a dry run of the tool's request. Empty if plainly nothing would change. */
    Optional<ApiResponse> apply(Target target, ObjectNode live, boolean isCustom);

    /** The manifest that the tool applied before, so that the fields that only it has are dropped. May be empty. */
    ObjectNode lastApplied(ObjectNode live);

    /** What to do about a kind that the hub does not serve. */
    String unservedKindRemedy();
}
