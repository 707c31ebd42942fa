#include "running/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace sumscan::bench {

void Channel::send(std::string line) const {
  line += '\n';
  for (std::string_view left = line; !left.empty();) {
    const ssize_t sent = ::send(socket_.number(), left.data(), left.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) left.remove_prefix(sent);
  }
}

void Channel::stop_sending() const { shutdown(socket_.number(), SHUT_WR); }

// The two sides take turns, so nothing follows a line.
std::optional<std::string> Channel::receive(int wait_milliseconds) {
  pollfd watched{socket_.number(), POLLIN, 0};
  while (!received_.ends_with('\n')) {
    if (closed_ || poll(&watched, 1, wait_milliseconds) <= 0) return std::nullopt;
    std::array<char, 1U << 16U> piece;
    const ssize_t size = recv(socket_.number(), piece.data(), piece.size(), 0);
    closed_ = size == 0 || (size < 0 && errno != EINTR);
    if (size > 0) received_.append(piece.data(), size);
  }
  return std::exchange(received_, {});
}

}  // namespace sumscan::bench
