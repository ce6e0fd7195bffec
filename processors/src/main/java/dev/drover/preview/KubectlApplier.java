package dev.drover.preview;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiResponse;
import dev.drover.preview.HubDryRunClient.Target;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Imitates {@code kubectl apply}: client-side or server-side, as the object was last applied. */
record KubectlApplier(HubDryRunClient dryRuns) implements ManifestApplier {
    private static final String SERVER_SIDE_MANAGER = "kubectl";

    @Override
    public Optional<ApiResponse> apply(Target target, ObjectNode live, boolean isCustom) {
        Optional<String> manager = serverSideManager(live);
        if (manager.isEmpty()) {
            return dryRuns.applyClientSide(target, lastApplied(live), live, isCustom);
        }
        // An apply under Helm's manager would drop Helm's marks, which no manifest has, and so deselect the object.
        Target marked = HelmManifests.ownerOf(live)
                .map(release -> target.with(HelmManifests.marked(target.object(), release)))
                .orElse(target);
        return Optional.of(dryRuns.applyServerSide(marked, manager.get(), true));
    }

    @Override
    public ObjectNode lastApplied(ObjectNode live) {
        JsonNode last = Json.tryParse(Ownership.annotation(live, Ownership.LAST_APPLIED));
        return last instanceof ObjectNode object ? object : Json.object();
    }

    @Override
    public String unservedKindRemedy() {
        return "correct it, or give its CRD too";
    }

    /** The field manager that applies the object server-side, if any. A controller with a few fields does not count. */
    private Optional<String> serverSideManager(ObjectNode live) {
        List<JsonNode> entries = live.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> !entry.has("subresource"))
                .toList();
        Predicate<JsonNode> applies = entry -> entry.path("operation").asText().equals("Apply");
        Function<JsonNode, String> manager = entry -> entry.path("manager").asText();
        if (entries.stream().filter(applies).map(manager).anyMatch(SERVER_SIDE_MANAGER::equals)) {
            return Optional.of(SERVER_SIDE_MANAGER);
        }
        return entries.stream()
                .max(comparing(entry -> Json.write(entry.path("fieldsV1")).length()))
                .filter(applies)
                .filter(entry -> lastApplied(live).isEmpty())
                .map(manager);
    }
}
