package dev.drover.push;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.Json;
import dev.drover.core.copy.DesiredState;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class ApplyBodyTest {
    @Property(seed = "1", tries = 200)
    void readAsYamlItIsTheCopyWithItsGuard(
            @ForAll @StringLength(max = 40) String text, @ForAll @IntRange(max = 3000) int keyLength) {
        ObjectNode object = Fixtures.object("ConfigMap/shop/settings", "{}");
        object.putObject("data").put("text", text + "}{\",\u0085\u2028");
        object.withObjectProperty("data").put("k".repeat(keyLength) + text, "\":");
        DesiredState.Put put = Fixtures.put(object, Fixtures.REFUSE);
        ObjectNode expected = put.stamped(7);
        expected.withObjectProperty("metadata").put("uid", text);

        String body = ApplyBody.of(put, 7).withPreconditions(Json.object().put("uid", text));

        assertThat(Fixtures.yaml(body)).isEqualTo(expected);
    }
}
