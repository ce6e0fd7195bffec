package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What Drover writes on an APIBinding, which binds nothing: that it is done, for scripts that wait. */
final class ApiBindingStatus {
    private ApiBindingStatus() {}

    static HubWrite amend(HubObject binding, Instant now) {
        MetadataPatch markup = new MetadataPatch(binding);
        markup.dropFinalizers(KcpLabels.BINDING_FINALIZER::equals);
        HubWrite patch = markup.amendment(List.of());
        if (patch instanceof HubWrite.Write) {
            return patch;
        }
        ObjectNode status = Json.object().put("phase", "Bound");
        Stream.of("Ready", "InitialBindingCompleted")
                .map(type -> Conditions.of(type, true, "Inert", "a hub serves its own kinds, so nothing is bound"))
                .map(condition -> Conditions.dated(condition, binding.status().tree(), now))
                .forEach(status.putArray("conditions")::add);
        return HubWrite.Status.unlessStored(binding, CanonicalJson.of(status), List.of());
    }
}
