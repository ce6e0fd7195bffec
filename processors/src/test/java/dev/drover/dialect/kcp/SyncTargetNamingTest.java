package dev.drover.dialect.kcp;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.LabelSyntax;
import dev.drover.core.ObjectKey;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that SyncTarget keys and isolated Namespace names equal kcp's. */
class SyncTargetNamingTest {
    private static final String UID = "11111111-2222-3333-4444-555555555555";
    private static final SyncTargetNaming ISOLATED = SyncTargetNaming.of("2rdefjxpbx1yb9rx", "edge-1", UID, true);

    @ParameterizedTest
    @CsvSource({
        "2rdefjxpbx1yb9rx, edge-1, 6YKBsgxBSSW1XYFm3wkHf97QZEkLyTHV4Pqguq",
        "root:org:ws, us-west1, 6ohB8yeXhwqTQVuBzJRgqcRJTpRjX7yTZu5g5g"
    })
    void theKeyIsKcps(String cluster, String name, String key) {
        assertThat(SyncTargetNaming.of(cluster, name, UID, false).key()).isEqualTo(key);
    }

    /** The second digest starts with a zero byte. */
    @ParameterizedTest
    @CsvSource({"shop, kcp-1seazjuws1zu", "shop-242, kcp-01e08ib6g5xj"})
    void anIsolatedNamespaceHasKcpsName(String namespace, String name) {
        assertThat(ISOLATED.identityOf(ObjectKey.ofNamespace(namespace))).isEqualTo(ObjectKey.ofNamespace(name));
        assertThat(ISOLATED.identityOf(key("Secret/" + namespace + "/a"))).isEqualTo(key("Secret/" + name + "/a"));
    }

    @Test
    void aClusterNameStaysTextInTheLocator() {
        String odd = "a\",\"namespace\":\"b";
        JsonNode locator =
                Json.parse(SyncTargetNaming.of(odd, "edge-1", UID, true).locator("shop"));

        assertThat(locator.findValuesAsText("cluster")).containsExactly(odd, odd);
        assertThat(locator.findValuesAsText("namespace")).containsExactly("shop");
    }

    @Test
    void anyTargetGivesNamesThatAServerTakes() {
        Random random = new Random(9);
        for (int round = 0; round < 2000; round++) {
            SyncTargetNaming naming = SyncTargetNaming.of("c" + random.nextLong(), "e" + random.nextInt(), UID, true);

            assertThat(LabelSyntax.isKey(KcpLabels.STATE + naming.key())).isTrue();
            assertThat(naming.identityOf(key("Namespace//shop")).name()).matches("kcp-[0-9a-z]{12}");
        }
    }
}
