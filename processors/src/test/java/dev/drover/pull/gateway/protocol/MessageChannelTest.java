package dev.drover.pull.gateway.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MessageChannelTest {
    private static final int LIMIT = 1 << 20;

    private final MemorySocket near = MemorySocket.open();
    private final List<byte[]> received = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private long now;
    private final MessageChannel sender = channel(near);
    private final MessageChannel receiver = channel(near.peer());

    private MessageChannel channel(MemorySocket end) {
        MessageChannel channel = new MessageChannel(end.socket, () -> now, LIMIT, new MessageChannel.Listener() {
            @Override
            public void onMessage(byte[] compressed) {
                received.add(compressed);
            }

            @Override
            public void onViolation(String cause) {
                violations.add(cause);
            }
        });
        channel.start();
        return channel;
    }

    @Property(seed = "24", tries = 40)
    void messagesOfAnySizeArriveWholeAndInOrderWithOneFrameInTheSocketAtATime(@ForAll long seed) {
        Random random = new Random(seed);
        received.clear();
        List<byte[]> sent = new ArrayList<>();
        for (int left = 20; left > 0; left--) {
            byte[] message = new byte
                    [random.nextBoolean()
                            ? random.nextInt(9)
                            : ProtocolLimits.FRAME_BYTES * random.nextInt(1, 4) - random.nextInt(9)];
            random.nextBytes(message);
            sent.add(message);
            sender.send(List.of(message));
            if (random.nextBoolean()) {
                near.deliver();
            }
        }
        do {
            assertThat(near.waitingFrames())
                    .hasSizeLessThan(2)
                    .allMatch(frame -> frame.binaryData().length() <= ProtocolLimits.FRAME_BYTES);
        } while (near.deliver());
        assertThat(received).containsExactlyElementsOf(sent);
        assertThat(sender.isBusy()).isFalse();
    }

    @Test
    void aMessageOverTheLimitIsRefusedAtItsFirstFrame() {
        sender.send(List.of(new byte[LIMIT + 1]));
        near.deliver();
        assertThat(violations).containsExactly("a message is over 1 MiB");
        assertThat(near.peer().isClosed).isTrue();
    }

    @Test
    void eachFrameOfASlowMessageIsASignOfLifeAndIsAnswered() {
        receiver.answerWithin(Duration.ofSeconds(5));
        sender.send(List.of(new byte[10 * ProtocolLimits.FRAME_BYTES]));
        near.deliver();
        assertThat(near.peer().waitingFrames()).isEmpty();

        now += Duration.ofSeconds(6).toNanos();
        near.deliver();
        near.peer().deliver();

        assertThat(received).isEmpty();
        assertThat(List.of(receiver.heardAt(), sender.heardAt())).containsOnly(now);
    }

    @Test
    void aMessageThatIsDamagedOrDecompressesPastTheLimitIsRefused() {
        MessageCompressor compressor = new MessageCompressor();
        byte[] large = compressor.compress("x".repeat(LIMIT + 1));
        assertThatThrownBy(() -> compressor.decompress(large, LIMIT)).hasMessageContaining("over 1 MiB");
        assertThatThrownBy(() -> compressor.decompress(Arrays.copyOf(large, 40), LIMIT))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> compressor.decompress(new byte[9], LIMIT))
                .hasMessageContaining("cannot be decompressed");
        assertThat(compressor.decompress(compressor.compress("café"), LIMIT)).isEqualTo("café");
    }
}
