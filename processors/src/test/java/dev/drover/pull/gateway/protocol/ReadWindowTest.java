package dev.drover.pull.gateway.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sends an endless response over a simulated link, and measures the queue that a report would wait behind. */
class ReadWindowTest {
    private record Measured(double shareOfLink, double longestQueueSeconds) {}

    private static Measured send(double bytesPerSecond, double roundTripSeconds) {
        ReadWindow window = new ReadWindow(new AtomicLong(Long.MAX_VALUE));
        Queue<Double> acknowledgements = new ArrayDeque<>();
        double now = 0;
        double linkFreeAt = 0;
        double longestQueue = 0;
        int chunks = 20_000;
        for (int sent = 0; sent < chunks; sent++) {
            while (!window.hasRoomFor(ReadWindow.CHUNK_BYTES)) {
                now = acknowledgements.remove();
                window.recordAcknowledged((long) (now * 1e9));
            }
            window.recordSent(ReadWindow.CHUNK_BYTES, (long) (now * 1e9));
            longestQueue = sent > 10 ? Math.max(longestQueue, linkFreeAt - now) : 0;
            linkFreeAt = Math.max(linkFreeAt, now) + ReadWindow.CHUNK_BYTES / bytesPerSecond;
            acknowledgements.add(linkFreeAt + roundTripSeconds);
            assertThat(acknowledgements.size() * ReadWindow.CHUNK_BYTES)
                    .isLessThanOrEqualTo(ProtocolLimits.READ_WINDOW_BYTES);
        }
        return new Measured(chunks * (double) ReadWindow.CHUNK_BYTES / bytesPerSecond / linkFreeAt, longestQueue);
    }

    @ParameterizedTest
    @CsvSource({"8000, 0.3, 1.1", "100000, 0.1, 0.3", "100000, 0.6, 0.6", "4000000, 0.05, 0.2"})
    void aLargeResponseUsesTheLinkAndQueuesLittleOnIt(double bytesPerSecond, double roundTrip, double longestQueue) {
        Measured measured = send(bytesPerSecond, roundTrip);
        assertThat(measured.shareOfLink()).isGreaterThan(0.7);
        assertThat(measured.longestQueueSeconds()).isLessThan(longestQueue);
    }
}
