package dev.drover.collect;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.collect.rules.MirrorKey;
import dev.drover.collect.rules.MirrorLimits;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MirrorQuotaTest {
    @Property(seed = "25", tries = 20)
    void aReservationIsRefusedExactlyWhenItWouldExceedALimit(@ForAll long seed) {
        Random random = new Random(seed);
        int largest = random.nextBoolean() ? 1 << 10 : 2 << 20;
        MirrorQuota quota = new MirrorQuota();
        Map<MirrorKey, Long> model = new HashMap<>();
        for (int step = 0; step < 1000; step++) {
            MirrorKey key = new MirrorKey("edge-" + random.nextInt(2), key("Secret/shop/s" + random.nextInt(200)));
            if (random.nextInt(5) == 0) {
                quota.record(key, Optional.empty());
                model.remove(key);
                continue;
            }
            long bytes = random.nextInt(largest);
            Map<MirrorKey, Long> next = new HashMap<>(model);
            next.put(key, bytes);
            long ofEdge = next.keySet().stream()
                    .filter(each -> each.edge().equals(key.edge()))
                    .count();
            long total = next.values().stream().mapToLong(Long::longValue).sum();
            boolean fits = ofEdge <= MirrorLimits.PER_EDGE && total <= MirrorLimits.FLEET_BYTES;

            assertThat(quota.reserve(key, bytes).isEmpty()).isEqualTo(fits);
            model = fits ? next : model;
        }
    }
}
