// A switch that holds each frame for a fixed time, because not every kernel has netem.
//
//   delay NANOSECONDS PORT...
//
// The host behind the nth port has a MAC address that ends in n. Frames wait in the socket's own
// buffer, stamped by the kernel, so a late turn on the processor delays none that is not yet due.
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>

enum { MAX_PORTS = 254, BUFFER_BYTES = 256 << 20, SECOND = 1000000000 };

static int ports[MAX_PORTS];
static int port_count;

static void set(int wire, int level, int option, int value) {
  if (setsockopt(wire, level, option, &value, sizeof value) != 0) {
    err(1, "socket option %d", option);
  }
}

static int is_port(int interface) {
  for (int i = 0; i < port_count; i++) {
    if (ports[i] == interface) {
      return 1;
    }
  }
  return 0;
}

static void wait_until(struct timespec stamp, long long delay) {
  long long nanos = stamp.tv_nsec + delay;
  struct timespec due = {stamp.tv_sec + nanos / SECOND, nanos % SECOND};
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (now.tv_sec < due.tv_sec || (now.tv_sec == due.tv_sec && now.tv_nsec < due.tv_nsec)) {
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &due, NULL);
  }
}

static void forward(int wire, const unsigned char *frame, size_t bytes, struct sockaddr_ll from) {
  int multicast = frame[0] & 1;
  for (int i = 0; i < port_count; i++) {
    if (multicast ? ports[i] != from.sll_ifindex : frame[ETH_ALEN - 1] == i + 1) {
      struct sockaddr_ll to = {
          .sll_family = AF_PACKET, .sll_protocol = from.sll_protocol, .sll_ifindex = ports[i]};
      // A capped port whose queue is full refuses the frame, which is then lost, as it should be.
      sendto(wire, frame, bytes, 0, (struct sockaddr *)&to, sizeof to);
    }
  }
}

int main(int argc, char **argv) {
  port_count = argc - 2;
  if (port_count < 1 || port_count > MAX_PORTS) {
    errx(2, "usage: delay NANOSECONDS PORT...");
  }
  long long delay = atoll(argv[1]);
  for (int i = 0; i < port_count; i++) {
    if ((ports[i] = if_nametoindex(argv[i + 2])) == 0) {
      err(1, "%s", argv[i + 2]);
    }
  }
  int wire = socket(AF_PACKET, SOCK_RAW, htons(ETH_P_ALL));
  if (wire < 0) {
    err(1, "packet socket");
  }
  set(wire, SOL_PACKET, PACKET_IGNORE_OUTGOING, 1);
  set(wire, SOL_SOCKET, SO_TIMESTAMPNS, 1);
  set(wire, SOL_SOCKET, SO_RCVBUFFORCE, BUFFER_BYTES);
  set(wire, SOL_SOCKET, SO_SNDBUFFORCE, BUFFER_BYTES);
  // A wire does not wait for the hosts at its ends.
  setpriority(PRIO_PROCESS, 0, -10);
  puts("ready");
  fflush(stdout);

  for (;;) {
    unsigned char frame[ETH_FRAME_LEN];
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
    struct sockaddr_ll from;
    struct iovec body = {frame, sizeof frame};
    struct msghdr message = {
        .msg_name = &from,
        .msg_namelen = sizeof from,
        .msg_iov = &body,
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control};
    ssize_t bytes = recvmsg(wire, &message, 0);
    if (bytes < 0 && errno != EINTR) {
      err(1, "receive");
    }
    if (bytes >= ETH_HLEN && is_port(from.sll_ifindex)) {
      struct timespec stamp;
      memcpy(&stamp, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof stamp);
      wait_until(stamp, delay);
      forward(wire, frame, bytes, from);
    }
  }
}
